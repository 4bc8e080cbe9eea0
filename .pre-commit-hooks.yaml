- id: signpost-check
  name: signpost check
  description: Check robots.txt and sitemaps for what search engines would misread.
  language: golang
  entry: signpost check
  files: (?i)(^|/)(robots?\.txt|sitemap[^/]*\.xml(\.gz)?)$
  require_serial: true
