package dev.footfall.agent;

/**
 * The source line of a function's code from an offset up to the next entry of its line table.
 *
 * @param offset in bytes from the start of the function
 * @param file the source file's name or path
 * @param line counted from 1, or 0 for code that belongs to no line
 */
public record SourceLine(int offset, String file, int line) {
  /**
   * Creates an entry.
   *
   * @throws IllegalArgumentException if a number is negative or the file's name holds a NUL
   */
  public SourceLine {
    if (offset < 0 || line < 0) {
      throw new IllegalArgumentException("offset " + offset + " or line " + line + " is negative");
    }
    if (file.indexOf(0) >= 0) {
      throw new IllegalArgumentException("a file name cannot hold a NUL");
    }
  }
}
