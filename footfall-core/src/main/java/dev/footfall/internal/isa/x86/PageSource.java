package dev.footfall.internal.isa.x86;

/** Where the interpreter gets its copies of memory. */
@FunctionalInterface
public interface PageSource {
  int PAGE_SIZE = 4096;

  /** Copies the page that starts at {@code address}, and returns false if it cannot be read. */
  boolean copyPage(long address, long[] words);
}
