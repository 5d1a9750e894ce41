package dev.footfall.merge;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.fleet.Sources;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.output.FileKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The counts of some sources. Its bytes depend only on which those are. Not thread-safe. */
public final class MergedProfile {
  private final CallContext context;
  private final List<String> skipped;
  private @Nullable Merge merge;

  MergedProfile(Merge merge, CallContext context, List<String> skipped) {
    this.merge = merge;
    this.context = context;
    this.skipped = new ArrayList<>(skipped);
  }

  /** One with no source. */
  public static MergedProfile empty() {
    return new MergedProfile(new Merge(), new CallContext(false), List.of());
  }

  /**
   * Reads what {@link #toBytes} gave.
   *
   * @throws FootfallException if it is damaged
   */
  public static MergedProfile fromBytes(byte[] bytes) {
    Merge merge = MergeFile.read(Bytes.of("merged profile", bytes));
    return new MergedProfile(merge, new CallContext(false), List.of());
  }

  /**
   * Adds the sources that this lacks, and returns this. The other cannot be used afterwards.
   *
   * @throws InseparableException if both have summed the sources that they share with others
   */
  public MergedProfile add(MergedProfile other) {
    if (other.equals(this)) {
      return this;
    }
    if (!merge().add(other.merge())) {
      throw new InseparableException(
          "two merges share some of their sources, " + Sources.CURE_FOR_OVERLAP);
    }
    other.merge = null;
    skipped.addAll(other.skipped);
    context.adopt(other.context);
    return this;
  }

  /** How many recordings and imported profiles it has. */
  public long sourceCount() {
    return merge().sourceCount();
  }

  /** For each file that was skipped, its name and why. It is not among the bytes. */
  public List<String> skipped() {
    return List.copyOf(skipped);
  }

  /** What was skipped, lost or counted once, one line each. It is not among the bytes. */
  public List<String> warnings() {
    return context.warnings();
  }

  /** Writes the file, whole or not at all. */
  public void write(Path file) {
    Merge value = merge();
    context.write(file, FileKind.MERGE, out -> MergeFile.write(value, out));
  }

  /** Writes the file's bytes, and leaves the stream open. */
  public void write(OutputStream out) throws IOException {
    Merge value = merge();
    context.write(out, stream -> MergeFile.write(value, stream));
  }

  /** The file's bytes. */
  public byte[] toBytes() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** How many sources it has and how many files were skipped, for people. */
  @Override
  public String toString() {
    return Text.count(merge == null ? 0 : merge.sourceCount(), "source")
        + (skipped.isEmpty() ? "" : ", " + Text.count(skipped.size(), "file") + " skipped");
  }

  Merge merge() {
    if (merge == null) {
      throw new IllegalStateException("it has been added to another merged profile");
    }
    return merge;
  }
}
