package dev.footfall;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * A job could not be done, because of its input or its surroundings. The message is one line that
 * names the file, the place and the cause, and its wording may change. The library also throws
 * subclasses, which are not API.
 */
public class FootfallException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with a message that is fit to show to a user. */
  public FootfallException(String message) {
    super(message);
  }

  /** Creates an exception whose message is {@code file}, a colon and why it could not be used. */
  public FootfallException(String file, IOException cause) {
    super(file + ": " + reason(cause), cause);
  }

  private static @Nullable String reason(IOException cause) {
    return switch (cause) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> cause.getMessage();
    };
  }
}
