format: 1
features:
  - id: totals
    sources: [app/cart.py]
    access: cart.total
    checks: [adds]
    mutants: [{id: takes-the-largest, patch: mutants/takes-the-largest.patch, control: true}]
