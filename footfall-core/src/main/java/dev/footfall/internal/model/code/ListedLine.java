package dev.footfall.internal.model.code;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of a source file. */
public record ListedLine(String file, int line) {
  private static final int USUAL_NAME_LENGTH = 40;

  /** The line of the innermost frame, or null if it is not known. */
  public static @Nullable ListedLine of(List<SourceFrame> frames) {
    return frames.isEmpty() ? null : of(frames.getFirst());
  }

  /** Null if it is not known. */
  public static @Nullable ListedLine of(SourceFrame frame) {
    return frame.file() == null || frame.line() == 0
        ? null
        : new ListedLine(frame.file(), frame.line());
  }

  /** For example {@code parse.c:12}. */
  public String shortName() {
    return appendShortName(new StringBuilder(USUAL_NAME_LENGTH)).toString();
  }

  public StringBuilder appendShortName(StringBuilder text) {
    return text.append(Text.baseName(file)).append(':').append(line);
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public boolean equals(Object other) {
    return other instanceof ListedLine that && that.line == line && that.file.equals(file);
  }

  @Override
  public int hashCode() {
    return 31 * file.hashCode() + line;
  }
}
