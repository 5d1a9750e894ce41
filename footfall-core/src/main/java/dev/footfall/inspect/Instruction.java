package dev.footfall.inspect;

import dev.footfall.internal.model.code.Listing;
import java.util.List;
import java.util.Optional;

/**
 * One machine instruction.
 *
 * @param address that of its first byte
 * @param bytes its encoding, in lower-case hexadecimal
 * @param text as assembly; the name of a branch's target follows in angle brackets
 * @param scopes where it is in the source, innermost first, so several if it was inlined; may be
 *     empty
 */
public record Instruction(long address, String bytes, String text, List<Scope> scopes) {
  /**
   * A place in the source.
   *
   * @param function demangled, or {@code pkg.Class.method}
   * @param file the source file, if it is known
   * @param line from 1, or 0 if it is not known
   */
  public record Scope(String function, Optional<String> file, int line) {}

  /** Copies the list. */
  public Instruction {
    scopes = List.copyOf(scopes);
  }

  /** Its size in bytes. */
  public int length() {
    return bytes.length() / 2;
  }

  static Instruction of(Listing.Instruction listed) {
    List<Scope> scopes =
        listed.frames().stream()
            .map(frame ->
                new Scope(frame.function(), Optional.ofNullable(frame.file()), frame.line()))
            .toList();
    return new Instruction(listed.address(), listed.bytes(), listed.text(), scopes);
  }
}
