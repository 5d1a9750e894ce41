package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.Printable;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Standard output, for results, and standard error, for everything else. */
final class Console {
  /** Whoever was reading the result has gone, which ends the command quietly. */
  static final class ClosedPipe extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Produces the bytes of a result, and leaves the stream open. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final Path OUTPUT = Path.of("/proc/self/fd/1");
  private static final Path ERROR = Path.of("/proc/self/fd/2");

  private final OutputStream out;
  private final PrintStream err;
  private final boolean isProcessError;
  private final StatusLine statusLine;
  private final @Nullable Consumer<Throwable> onFailure;

  Console(OutputStream out, OutputStream err) {
    this(out, err, null);
  }

  Console(OutputStream out, OutputStream err, @Nullable Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.isProcessError = err instanceof FileOutputStream;
    this.statusLine = new StatusLine(this.err);
  }

  boolean isOutputTerminal() {
    return isTerminal(outputTarget());
  }

  /** Whether standard error is a terminal that can rewrite a line. */
  boolean showsProgress() {
    return isProcessError && isTerminal(targetOf(ERROR)) && !"dumb".equals(System.getenv("TERM"));
  }

  StatusLine statusLine() {
    return statusLine;
  }

  void write(Content content) {
    try {
      OutputStream buffered = new BufferedOutputStream(resultStream(), 1 << 16);
      content.writeTo(buffered);
      buffered.flush();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** For a result that holds a process's memory, when the shell has made the file. */
  void makeOutputPrivate() {
    try {
      if (out instanceof FileOutputStream && Files.isRegularFile(OUTPUT)) {
        Files.setPosixFilePermissions(OUTPUT, PosixFilePermissions.fromString("rw-------"));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** As {@link #write}, when standard output belongs to a recorded command. */
  void writeToError(Content content) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      content.writeTo(text);
    } catch (IOException e) {
      throw new FootfallException("standard error", e);
    }
    printToError(text.toString(UTF_8));
  }

  void print(String text) {
    write(stream -> stream.write(text.getBytes(UTF_8)));
  }

  void printToError(String text) {
    statusLine.replaceWith(text);
  }

  /** Tells what is going on, in one line. */
  void status(String text) {
    printToError("footfall: " + Printable.of(text) + "\n");
  }

  void error(String text) {
    status("error: " + text);
  }

  void error(String text, Throwable cause) {
    error(text);
    if (onFailure != null) {
      onFailure.accept(cause);
    }
  }

  void stackTrace(Throwable failure) {
    failure.printStackTrace(err);
  }

  private RuntimeException failure(IOException cause) {
    // The message may be in the user's language, but a write to a pipe fails for no other reason.
    if (String.valueOf(cause.getMessage()).contains("Broken pipe")
        || outputTarget().startsWith("pipe:")) {
      return new ClosedPipe();
    }
    return new FootfallException("standard output", cause);
  }

  /** What goes down a pipe may reach the terminal too, so only a file lets progress go on. */
  private OutputStream resultStream() {
    if (!showsProgress() || Files.isRegularFile(OUTPUT)) {
      return out;
    }
    return new FilterOutputStream(out) {
      @Override
      public void write(byte[] data, int from, int length) throws IOException {
        statusLine.retire();
        this.out.write(data, from, length);
      }
    };
  }

  private String outputTarget() {
    return out instanceof FileOutputStream ? targetOf(OUTPUT) : "";
  }

  private static boolean isTerminal(String target) {
    return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
  }

  private static String targetOf(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException e) {
      return "";
    }
  }
}
