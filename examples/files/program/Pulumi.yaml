name: site
runtime: yaml

config:
  greeting: {type: string, default: Hello}
  pageMode: {type: string, default: "0644"}

variables:
  footer:
    fn::invoke:
      function: files:getFile
      arguments: {path: footer.txt}
      return: content

resources:
  site:
    type: files:Folder
    properties:
      path: site
  page:
    type: files:File
    properties:
      path: ${site.path}/index.txt
      content: "${greeting}, world.\n${footer}"
      mode: ${pageMode}
  token:
    type: files:Secret
    properties:
      path: ${site.path}/token
      # The provider calls this field sensitive, so Pulumi hides and encrypts it.
      content: open-sesame

outputs:
  pageSize: ${page.size}
