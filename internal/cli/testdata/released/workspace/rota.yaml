format: 1
checks:
  deps: {run: [cat, src/deps.txt], format: lines}
  tests: {run: [cat, src/tests.xml], format: junit}
