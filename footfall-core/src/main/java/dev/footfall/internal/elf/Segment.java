package dev.footfall.internal.elf;

/** A program header. {@code address} is a link-time address and {@code offset} a file offset. */
public record Segment(
    int type,
    int flags,
    long offset,
    long address,
    long fileSize,
    long memorySize,
    long alignment) {
  public static final int LOAD = 1;
  public static final int DYNAMIC = 2;
  public static final int NOTE = 4;
  public static final int GNU_EH_FRAME = 0x6474e550;

  private static final int EXECUTE = 1;
  private static final int WRITE = 2;

  public boolean isLoad() {
    return type == LOAD;
  }

  public boolean isExecutable() {
    return (flags & EXECUTE) != 0;
  }

  public boolean isWritable() {
    return (flags & WRITE) != 0;
  }
}
