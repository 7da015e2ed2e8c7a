# Writes OUTPUT, a source file that defines kBuildId as a hash of FILES.
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(SHA256 id "${id}${hash}")
endforeach()
file(WRITE ${OUTPUT}
     "namespace sinter::layer {\nextern const char* const kBuildId = \"${id}\";\n}\n")
