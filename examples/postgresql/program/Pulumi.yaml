name: shop
runtime: yaml

# The stack also sets postgresql:port and postgresql:password.
config:
  postgresql:host: {value: 127.0.0.1}
  postgresql:username: {value: postgres}
  postgresql:sslmode: {value: disable}
  appPassword: {type: string, secret: true}
  analystPassword: {type: string, secret: true}

resources:
  app:
    type: postgresql:Role
    properties:
      name: app
      login: true
      connectionLimit: 10
      # Write-only: it is sent when the version changes, and is never an output.
      passwordWo: ${appPassword}
      passwordWoVersion: "1"
  analyst:
    type: postgresql:Role
    properties:
      name: analyst
      login: true
      password: ${analystPassword}
  shop:
    type: postgresql:Database
    properties:
      name: shop
      owner: ${app.name}
      encoding: UTF8
  sales:
    type: postgresql:Schema
    properties:
      name: sales
      database: ${shop.name}
      owner: ${app.name}
  analystOnShop:
    type: postgresql:Grant
    properties:
      role: ${analyst.name}
      database: ${shop.name}
      objectType: database
      privileges: [CONNECT]
  analystOnSales:
    type: postgresql:Grant
    properties:
      role: ${analyst.name}
      database: ${shop.name}
      schema: ${sales.name}
      objectType: schema
      privileges: [USAGE]
