package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The habits of one writer of JIT dumps and perf maps, where they depart from the format. Several
 * writers may share a dump, so some are told by the dump's header and some by a function's name.
 */
public interface DumpDialect {
  /** Whether it wrote this header. */
  default boolean signed(DumpHeader header) {
    return false;
  }

  /** Whether a function's name is in its style. */
  default boolean named(String function) {
    return false;
  }

  /** Whether it adds the size of an ELF header to the address of each line, as old perf needed. */
  default boolean addsElfHeader() {
    return false;
  }

  /** Whether the address of a line is where its code ends. */
  default boolean marksEndsOfLines() {
    return false;
  }

  /** Whether it pads a line record with zeros alone. */
  default boolean padsWithZeros() {
    return false;
  }

  /** Null unless it may damage the file names of lines. It is asked about every dump. */
  default @Nullable FileRestorer fileNamesIn(JitDump dump) {
    return null;
  }

  /** A name without this writer's mark of the tier that compiled it. Null if it has none. */
  default @Nullable String withoutTier(String function) {
    return null;
  }

  /** Whether it has a stub of this name from which calls do not return. */
  default boolean neverReturns(String function) {
    return false;
  }

  /** Restores the file names in one dump's line records. Thread-safe. */
  interface FileRestorer {
    /** How many bytes at the start of a name may be garbage, NULs included. */
    int garbageSize();

    /** Gives the file for each name in a function's lines, or the empty string if that is lost. */
    Function<Bytes, String> of(String function);
  }
}
