package dev.footfall.internal.runtime.cpython;

import java.util.Map;
import java.util.TreeMap;

/** A build as one process has loaded it. */
final class LoadedBuild {
  private static final int MOST_GENERATED = 1024;

  final Build build;

  /** Whether the user has it write a JIT dump, whose trampolines name every Python frame. */
  boolean writesDump;

  private final long bias;

  /** The ends of its executable memory that is of no file, by their starts. */
  private final TreeMap<Long, Long> generated = new TreeMap<>();

  /** {@code bias} is what loading has added to the addresses of link time. */
  LoadedBuild(Build build, long bias) {
    this.build = build;
    this.bias = bias;
  }

  LoadedBuild forked() {
    LoadedBuild copy = new LoadedBuild(build, bias);
    copy.writesDump = writesDump;
    copy.generated.putAll(generated);
    return copy;
  }

  long runtime() {
    return build.runtime() + bias;
  }

  boolean isEvaluator(long address) {
    return build.evaluator().contains(address - bias) || build.coldPart().contains(address - bias);
  }

  void addGenerated(long start, long size) {
    if (generated.size() < MOST_GENERATED) {
      generated.put(start, start + size);
    }
  }

  boolean hasGenerated() {
    return !generated.isEmpty();
  }

  boolean isGenerated(long address) {
    Map.Entry<Long, Long> below = hasGenerated() ? generated.floorEntry(address) : null;
    return below != null && address < below.getValue();
  }
}
