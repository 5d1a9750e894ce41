package dev.footfall.spark;

import dev.footfall.CodeSources;
import dev.footfall.merge.ProfileMerger;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** One option of the merge, in a form that can travel to the executors. */
interface MergeOption extends Consumer<ProfileMerger>, Serializable {
  /** Paths cannot be serialized, and need only exist on the executors. */
  static MergeOption of(CodeSources places) {
    List<String> symbolDirs = places.symbolDirs().stream().map(Path::toString).toList();
    List<String> jitFiles = places.jitFiles().stream().map(Path::toString).toList();
    List<String> symfs = places.symfs().stream().map(Path::toString).toList();
    List<String> kallsyms = places.kallsyms().stream().map(Path::toString).toList();
    boolean jitTiers = places.jitTiers();
    return merger -> {
      CodeSources copy = new CodeSources().jitTiers(jitTiers);
      symbolDirs.stream().map(Path::of).forEach(copy::symbolDir);
      jitFiles.stream().map(Path::of).forEach(copy::jit);
      symfs.stream().map(Path::of).forEach(copy::symfs);
      kallsyms.stream().map(Path::of).forEach(copy::kallsyms);
      merger.sources(copy);
    };
  }
}
