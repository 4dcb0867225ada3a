# Docs generators and platforms that have no recipes. A page is known by text in its `<meta name="generator">`, or in
# the address of a script or a stylesheet. The first match counts, so one that builds on another comes before it.
Mintlify: {meta: [mintlify], assets: [mintlify-assets/]}
GitBook: {meta: [gitbook], assets: [/gitbook/]}
ReadMe: {assets: [cdn.readme.io/]}
Fern: {meta: [buildwithfern]}
Zensical: {meta: [zensical]}
MkDocs: {meta: [mkdocs], assets: [search/main.js]}
mdBook: {assets: [elasticlunr, css/chrome]}
VuePress: {meta: [vuepress]}
Antora: {meta: [antora]}
Quarto: {meta: [quarto]}
DocFX: {meta: [docfx], assets: [docfx.]}
Hugo: {meta: [hugo]}
Jekyll: {meta: [jekyll]}
Gatsby: {meta: [gatsby]}
Astro: {meta: [astro]}
Eleventy: {meta: [eleventy]}
Hexo: {meta: [hexo]}
WordPress: {meta: [wordpress]}
Swagger UI: {assets: [swagger-ui]}
Redoc: {assets: [redoc.standalone]}
Doxygen: {meta: [doxygen]}
Javadoc: {meta: [javadoc]}
rustdoc: {meta: [rustdoc]}
Haddock: {assets: [haddock-bundle]}
GTK-Doc: {meta: [gtk-doc]}
Publican: {meta: [publican]}
DocBook: {meta: [docbook]}
AsciiDoc: {meta: [asciidoc]}
Texinfo: {meta: [makeinfo, texi2any, texi2html]}
Pandoc: {meta: [pandoc]}
