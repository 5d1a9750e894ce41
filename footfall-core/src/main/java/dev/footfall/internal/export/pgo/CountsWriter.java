package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.UnsymbolizedContexts;
import dev.footfall.internal.tables.PairCounts;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes llvm-profgen's unsymbolized profile, as its {@code --use-offset=false} reads it. */
public final class CountsWriter {
  private CountsWriter() {}

  /** Branches that leave the binary are left out, as llvm-profgen leaves them out. */
  public static void write(BranchCounts counts, OutputStream out) throws IOException {
    List<PairCounts.Entry> branches = counts.branches().sorted();
    branches.removeIf(branch -> branch.second() == BranchCounts.EXTERNAL);
    StringBuilder text = new StringBuilder();
    append(counts.ranges().sorted(), "-", "", 0, text);
    append(branches, "->", "", 0, text);
    out.write(text.toString().getBytes(UTF_8));
  }

  /** Writes each context and its counts, with addresses that count from {@code base}. */
  public static void write(UnsymbolizedContexts contexts, long base, OutputStream out)
      throws IOException {
    Map<String, String> byName = new TreeMap<>();
    contexts
        .counts()
        .forEach((context, ranges, branches) -> {
          ranges.sort(null);
          branches.sort(null);
          String name = contexts.spell(context, base).replace('\n', '?');
          StringBuilder text = new StringBuilder("[").append(name).append("]\n");
          append(ranges, "-", "  ", base, text);
          append(branches, "->", "  ", base, text);
          byName.merge(name, text.toString(), String::concat);
        });
    for (String text : byName.values()) {
      out.write(text.getBytes(UTF_8));
    }
  }

  private static void append(
      List<PairCounts.Entry> pairs,
      String separator,
      String indent,
      long base,
      StringBuilder text) {
    text.append(indent).append(pairs.size()).append('\n');
    for (PairCounts.Entry pair : pairs) {
      text.append(indent).append(Long.toHexString(pair.first() - base)).append(separator);
      text.append(Long.toHexString(pair.second() - base))
          .append(':')
          .append(pair.count())
          .append('\n');
    }
  }
}
