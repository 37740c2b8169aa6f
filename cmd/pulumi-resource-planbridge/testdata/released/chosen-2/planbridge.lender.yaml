autoName: {separator: _, maxLength: 40}
resources:
  bank_account:
    token: lender:index/purse:Purse
    aliases: [lender:index/account:Account]
    createFirst: false
    fields:
      memo: {secret: true}
      card: {flatten: true}
dataSources:
  bank_branch: {omit: true}
