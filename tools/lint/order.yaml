# C++ leaves open the order in which it evaluates a call's arguments and an operator's operands, and
# GCC and Clang choose differently. If two of them add to a module, its bytes then depend on the
# compiler. A braced list is evaluated from left to right, so it passes.
#
# This needs clang-tidy 22.
InheritParentConfig: true
Checks: custom-*
CustomChecks:
  - Name: evaluation-order
    Query: |
      let owner cxxRecordDecl(hasAnyName("ir::Module", "Builder", "FoldingBuilder", "stage::Stage"))
      let made qualType(hasCanonicalType(hasDeclaration(cxxRecordDecl(anyOf(
        hasName("stage::Term"),
        classTemplateSpecializationDecl(hasName("sinter::Id")))))))
      let edits functionDecl(anyOf(
        hasAnyParameter(hasType(references(qualType(unless(isConstQualified()), hasDeclaration(owner))))),
        cxxMethodDecl(unless(isConst()), unless(isStaticStorageClass()), returns(made)),
        functionDecl(unless(isInline()), returns(hasDeclaration(cxxRecordDecl(hasName("stage::Term")))))))
      let caller functionDecl(anyOf(edits, hasBody(hasDescendant(callExpr(callee(edits))))))
      let call callExpr(callee(functionDecl(anyOf(
        caller, hasBody(hasDescendant(callExpr(callee(caller))))))))
      let builds expr(unless(ignoringImplicit(ignoringElidableConstructorCall(lambdaExpr()))),
                      anyOf(call, hasDescendant(call)))
      let from4 anyOf(hasArgument(4, builds), hasArgument(5, builds), hasArgument(6, builds))
      let from3 anyOf(hasArgument(3, builds), from4)
      let from2 anyOf(hasArgument(2, builds), from3)
      let from1 anyOf(hasArgument(1, builds), from2)
      let twice anyOf(allOf(hasArgument(0, builds), from1), allOf(hasArgument(1, builds), from2),
                      allOf(hasArgument(2, builds), from3), allOf(hasArgument(3, builds), from4))
      let ordered cxxOperatorCallExpr(anyOf(
        isAssignmentOperator(), hasAnyOverloadedOperatorName("<<", ">>", "[]")))
      match callExpr(unless(ordered), twice).bind("site")
      match cxxConstructExpr(unless(isListInitialization()), twice).bind("site")
      match binaryOperator(
        unless(anyOf(isAssignmentOperator(), hasAnyOperatorName("&&", "||", ",", "<<", ">>"))),
        hasLHS(builds), hasRHS(builds)).bind("site")
    Diagnostic:
      - BindName: site
        Message: two operands may add to the module, in either order; name one of them first
        Level: Warning
