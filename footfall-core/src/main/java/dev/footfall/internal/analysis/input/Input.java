package dev.footfall.internal.analysis.input;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file, a pipe or a recording's directory, opened and recognized.
 *
 * @param content with any compression undone, and as UTF-8 if it is text; empty for a directory
 */
public record Input(Path path, Bytes content, InputKind kind) {
  /** It tells a pack, whose signature is a tar header. */
  public static final int SIGNATURE_SIZE = 512;

  private static final int BYTES_TO_RECOGNIZE = 1 << 16;

  /** The path {@code -} is standard input. */
  public static Input open(Path path, Diagnostics diagnostics) {
    return Files.isDirectory(path)
        ? new Input(path, Bytes.EMPTY.named(path.toString()), InputKind.RECORDING_DIRECTORY)
        : of(path, Bytes.open(path), diagnostics);
  }

  /** For content that is already at hand. */
  public static Input of(Path path, Bytes stored, Diagnostics diagnostics) {
    Bytes content = Compressions.undo(stored, diagnostics);
    InputKind binary = InputKind.ofBinary(content);
    if (binary != null) {
      return new Input(path, content, binary);
    }
    Bytes text = new Lines(content).bytes();
    InputKind kind = InputKind.ofText(text);
    return new Input(path, kind == InputKind.OTHER ? content : text, kind);
  }

  /** Looks only at the start, so it is cheap for any size. */
  public static InputKind kindOf(Bytes stored) {
    try {
      Bytes content = Compressions.undo(stored, BYTES_TO_RECOGNIZE, new Diagnostics());
      Bytes start = content.slice(0, Math.min(content.size(), BYTES_TO_RECOGNIZE));
      InputKind binary = InputKind.ofBinary(start);
      return binary != null ? binary : InputKind.ofText(new Lines(start).bytes());
    } catch (FootfallException damaged) {
      return InputKind.OTHER;
    }
  }

  /** At least its first {@link #SIGNATURE_SIZE} bytes, expanded, if those can be had cheaply. */
  public static Bytes signatureOf(Bytes stored) {
    try {
      return Compressions.undo(stored, SIGNATURE_SIZE, new Diagnostics());
    } catch (FootfallException cutShort) {
      return Bytes.EMPTY;
    }
  }

  public String name() {
    return content.name();
  }

  /** The samples of an input that has its own names. Null for every other kind. */
  public @Nullable ImportedSamples namedSamples(Diagnostics diagnostics) {
    return kind.read(content, diagnostics);
  }

  /**
   * The error for a job that cannot use this input. It says what the input is, or seems to be.
   *
   * @param wanted what the job takes, as it follows "not"
   */
  public FootfallException isNot(String wanted) {
    if (content.size() == 0 && kind == InputKind.OTHER) {
      return new FootfallException(name() + ": is empty");
    }
    String is = kind == InputKind.OTHER ? ForeignFormats.describe(content) : "is " + kind;
    return new FootfallException(
        name() + ": not " + wanted + (is == null ? "" : " (it " + is + ")"));
  }
}
