package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.tables.PairCounts;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes llvm-profgen's unsymbolized profile, as its {@code --use-offset=false} reads it. */
public final class CountsWriter {
  private CountsWriter() {}

  /** Branches that leave the binary are left out, as llvm-profgen leaves them out. */
  public static void write(BranchCounts counts, OutputStream out) throws IOException {
    List<PairCounts.Entry> branches = counts.branches().sorted();
    branches.removeIf(branch -> branch.second() == BranchCounts.EXTERNAL);
    write(counts.ranges().sorted(), "-", out);
    write(branches, "->", out);
  }

  private static void write(List<PairCounts.Entry> pairs, String separator, OutputStream out)
      throws IOException {
    StringBuilder text = new StringBuilder().append(pairs.size()).append('\n');
    for (PairCounts.Entry pair : pairs) {
      text.append(Long.toHexString(pair.first())).append(separator);
      text.append(Long.toHexString(pair.second())).append(':').append(pair.count()).append('\n');
    }
    out.write(text.toString().getBytes(US_ASCII));
  }
}
