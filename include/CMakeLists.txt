# The dialect, ops and reference page of Dialect/<name>/IR/<name>Ops.td.
function(spiral_dialect name namespace)
  set(stem Dialect/${name}/IR/${name})
  spiral_tablegen(${stem}Ops.td
    ${stem}Dialect.h.inc "-gen-dialect-decls -dialect=${namespace}"
    ${stem}Dialect.cpp.inc "-gen-dialect-defs -dialect=${namespace}"
    ${stem}Ops.h.inc "-gen-op-decls -op-include-regex=^${namespace}"
    ${stem}Ops.cpp.inc "-gen-op-defs -op-include-regex=^${namespace}"
    reference/${namespace}.md "-gen-dialect-doc -dialect=${namespace}")
endfunction()

# The declarations and reference page of <folder>/Passes.td.
function(spiral_passes folder name)
  spiral_tablegen(${folder}/Passes.td
    ${folder}/Passes.h.inc "-gen-pass-decls -name=${name}"
    reference/${name}Passes.md "-gen-pass-doc")
endfunction()

spiral_dialect(OL ol)
spiral_tablegen(Dialect/OL/IR/OLBase.td
  Dialect/OL/IR/OLTypes.h.inc "-gen-typedef-decls -typedefs-dialect=ol"
  Dialect/OL/IR/OLTypes.cpp.inc "-gen-typedef-defs -typedefs-dialect=ol"
  Dialect/OL/IR/OLAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=ol"
  Dialect/OL/IR/OLAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=ol"
  Dialect/OL/IR/OLAttrInterfaces.h.inc "-gen-attr-interface-decls"
  Dialect/OL/IR/OLAttrInterfaces.cpp.inc "-gen-attr-interface-defs"
  Dialect/OL/IR/OLEnums.h.inc "-gen-enum-decls"
  Dialect/OL/IR/OLEnums.cpp.inc "-gen-enum-defs")
spiral_tablegen(Dialect/OL/IR/OLInterfaces.td
  Dialect/OL/IR/OLInterfaces.h.inc "-gen-op-interface-decls"
  Dialect/OL/IR/OLInterfaces.cpp.inc "-gen-op-interface-defs")
spiral_tablegen(Dialect/OL/IR/FamilyOps.td
  Dialect/OL/IR/FamilyOps.h.inc "-gen-op-decls"
  Dialect/OL/IR/FamilyOps.cpp.inc "-gen-op-defs"
  reference/families.md "-gen-op-doc")
spiral_passes(Dialect/OL/Transforms OL)

spiral_dialect(Sigma sigma)
spiral_tablegen(Dialect/Sigma/IR/SigmaEnums.td
  Dialect/Sigma/IR/SigmaEnums.h.inc "-gen-enum-decls"
  Dialect/Sigma/IR/SigmaEnums.cpp.inc "-gen-enum-defs")
spiral_passes(Dialect/Sigma/Transforms Sigma)

spiral_dialect(ICode icode)
spiral_tablegen(Dialect/ICode/IR/ICodeOps.td
  Dialect/ICode/IR/ICodeInterfaces.h.inc "-gen-op-interface-decls"
  Dialect/ICode/IR/ICodeInterfaces.cpp.inc "-gen-op-interface-defs"
  Dialect/ICode/IR/ICodeAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=icode"
  Dialect/ICode/IR/ICodeAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=icode")
spiral_passes(Dialect/ICode/Transforms ICode)

spiral_dialect(RTL rtl)
spiral_passes(Dialect/RTL/Transforms RTL)

spiral_passes(Conversion Conversion)
spiral_passes(Embedding Embedding)

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(docs
    ${CMAKE_COMMAND} -E copy reference/*.md ${PROJECT_SOURCE_DIR}/docs/reference
    COMMAND spiral-compile --list > ${PROJECT_SOURCE_DIR}/docs/catalogue.md
    DEPENDS SpiralIncGen)
endif()
