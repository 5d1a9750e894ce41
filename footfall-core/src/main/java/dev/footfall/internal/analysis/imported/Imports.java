package dev.footfall.internal.analysis.imported;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import org.jspecify.annotations.Nullable;

/** Tells the imported formats apart by their content. */
public final class Imports {
  private static final int LINES_SNIFFED = 200;
  private static final int BYTES_SNIFFED = 1 << 20;

  private Imports() {}

  /** Null for a recording, and for any other binary file, whose reader then says what it is. */
  public static @Nullable StackSource read(Bytes content, RecordingReader reader) {
    if (content.size() == 0 || RecordingReader.isRecording(content)) {
      return null;
    }
    Bytes plain = Gzip.isGzip(content) ? Gzip.expand(content, reader.diagnostics()) : content;
    if (PprofReader.isPprof(plain)) {
      return new ImportedStacks(content.name(), PprofReader.read(plain), reader, true);
    }
    Bytes text = new Lines(plain).bytes();
    Bytes head = text.slice(0, Math.min(text.size(), BYTES_SNIFFED));
    if (head.indexOf(0, 0, Math.min(head.size(), 512)) >= 0) {
      return null;
    }
    int folded = 0;
    int script = 0;
    Lines lines = new Lines(head);
    while (lines.next() && folded + script < LINES_SNIFFED) {
      String line = lines.text();
      if (!line.startsWith("#")) {
        boolean isScript = ScriptReader.isScriptLine(line);
        script += isScript ? 1 : 0;
        folded += !isScript && FoldedReader.isFoldedLine(line) ? 1 : 0;
      }
    }
    if (script + folded == 0) {
      throw new FootfallException(
          content.name()
              + ": not a perf.data recording, a pack, perf script text, folded stacks or a pprof profile");
    }
    return new ImportedStacks(
        content.name(),
        script >= folded
            ? ScriptReader.read(text, reader.diagnostics())
            : FoldedReader.read(text, reader.diagnostics()),
        reader,
        false);
  }
}
