// Which files form a pipeline.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::cli {

/// Paths, by the name of their pipeline: its place in the folder, without stage or suffix.
using FilesByName = std::map<std::string, std::vector<std::string>>;

struct PipelineFiles {
  FilesByName pipelines;
  FilesByName preambles;
};

/// Takes one shader, or those at any depth below a folder. Where a stage is there both as source
/// and as SPIR-V, the SPIR-V counts.
Result<PipelineFiles> find_pipelines(const std::string& path);

}  // namespace sinter::cli
