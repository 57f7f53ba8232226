input: examples/sample
pipes:
  - {pipe: import-binary, from: Binary, to: Model}
  - {pipe: collect-cfg, from: Model, to: CFG}
  - {pipe: detect-abi, from: CFG, to: Prototype}
  - {pipe: find-references, from: CFG, to: References}
  - {pipe: find-strings, from: References, to: Strings}
  - {pipe: fingerprint-functions, from: CFG, to: Fingerprints}
  - {pipe: match-functions, from: Fingerprints, to: Matches}
  - {pipe: lift, from: Binary, to: Root}
  - {pipe: isolate, from: Root, to: Isolated}
  - {pipe: enforce-abi, from: Isolated, to: ABIEnforced}
  - {pipe: promote-csvs, from: ABIEnforced, to: CSVsPromoted}
  - {pipe: promote-stack-pointer, from: CSVsPromoted, to: StackPointerPromoted}
  - {pipe: detect-stack-size, from: StackPointerPromoted, to: StackLayout}
  - pipe: legacy-segregate-stack-accesses   # or segregate-stack-accesses, for plain allocas
    from: StackPointerPromoted
    to: StackAccessesSegregated
  - {pipe: analyze-data-layout, from: StackAccessesSegregated, to: Types}
  - {pipe: mark-gotos, from: StackAccessesSegregated, to: StackAccessesSegregated, when: gotos}
  - {pipe: enforce-single-exit, from: StackAccessesSegregated, to: SingleExit}
  - {pipe: view-scopes, from: SingleExit, to: ScopeGraph}
  - {pipe: emit-c, from: StackAccessesSegregated, to: DecompiledC}
  - {pipe: emit-readable-c, from: StackAccessesSegregated, to: ReadableC}
  - {pipe: compile-patches, from: ReadableC, to: Patch}
  - {pipe: afl-coverage, from: StackAccessesSegregated, to: StackAccessesSegregated, when: afl}
  - {pipe: cmplog, from: StackAccessesSegregated, to: StackAccessesSegregated, when: afl}
  - {pipe: compile, from: StackAccessesSegregated, to: Object, options: {level: 2}}
  - {pipe: link, from: Object, to: Executable}
