- id: signpost-check
  name: signpost check
  description: Check robots.txt and sitemaps for what search engines would misread.
  language: golang
  entry: signpost check --skip-templates
  files: (?i)(^|/)(robots?\.txt|sitemap[^/]*\.xml(\.gz)?)$
  # The folders in which generators and frameworks keep templates.
  exclude: (^|/)(_?layouts?|_includes|_?templates|views|overrides)/
  require_serial: true
