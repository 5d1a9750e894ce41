package dev.footfall.internal.model.trace;

/** Takes a trace line by line. A failure to write is an {@link java.io.UncheckedIOException}. */
public interface TraceListing {
  /** Takes a trace's packets. */
  @FunctionalInterface
  interface Packets {
    void packet(long offset, String name, String fields);

    /** Anything that is no packet. */
    default void event(String text) {}
  }

  /** The {@code remark} may be empty. */
  void instruction(long address, String remark);

  /** From the instruction at {@code first} to that at {@code last}. The remark may be empty. */
  void block(long first, long last, int instructions, String remark);

  /** Anything that is no instruction or block. */
  void event(String text);
}
