package dev.footfall.recordings;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.pack.PackEntry;
import dev.footfall.internal.pack.PackWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A recording and the files that it needs, ready to be written as one pack. That holds a process's
 * memory, so only its owner can read the file. Not thread-safe.
 */
public final class PackedRecording {
  private final PackWriter pack;
  private final OutputFile.Content content;
  private final CallContext context;

  PackedRecording(PackWriter pack, int threads, CallContext context) {
    this.pack = pack;
    this.context = context;
    content = out -> pack.writeTo(out, threads, context.diagnostics());
  }

  /** The names of the files that go with the recording. */
  public List<String> files() {
    return pack.entries().stream()
        .filter(entry -> entry.role() != PackEntry.Role.RECORDING)
        .map(PackEntry::name)
        .distinct()
        .toList();
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(Path file) {
    context.write(file, FileKind.PACK, content);
  }

  /** Writes to a stream, and leaves it open. */
  public void write(OutputStream out) throws IOException {
    context.write(out, content);
  }

  /** What it holds, for people. */
  @Override
  public String toString() {
    return "the recording and " + Text.count(files().size(), "file");
  }
}
