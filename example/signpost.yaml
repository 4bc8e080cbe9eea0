baseUrl: https://example.com
sources:
  - dir: site
out: out
exclude: ["/drafts/**"]
robots:
  rules:
    - {userAgent: "*", disallow: [/admin/]}
  ai: {training: block}
