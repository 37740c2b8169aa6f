resources:
  currentAccount:
    type: bank:Account
    name: current
    properties:
      name: current
      pin: -2.099900001e+09
      signers:
        - fn::secret: planbridge-kept:signers
    options:
      protect: true
  savingsAccount:
    type: bank:Account
    name: savings
    properties:
      answers:
        planbridge-kept:answers: planbridge-kept:answers:2
      card:
        brand: gold
      name: savings
      number: -2.099900001e+09
      password: planbridge-kept:password
      pin: -2.099900002e+09
      signers:
        - ann
        - fn::secret: planbridge-kept:signers
    options:
      protect: true
