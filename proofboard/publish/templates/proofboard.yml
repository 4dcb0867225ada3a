# This file is yours: Proofboard reads it, and never changes or commits it.
#
# Before you publish, add these. The first tells the sites that you crawl who is asking.
#   url: https://boards.example/my-market/
#   contact: mailto:boards@example.com
#   repository: https://git.example/my-market
#
# A brand needs only its domain. It can also have:
#   docs: https://docs.acme.example/
#   scope: {exclude: [/changelog/*]}
#   packages: [pypi:acme, "npm:@acme/client"]
#   repo: acme/acme
#
# Name your own brand in its market with `own: ID`. `proofboard rubrics` lists the rubrics.

