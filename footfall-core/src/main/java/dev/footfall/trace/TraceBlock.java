package dev.footfall.trace;

import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.image.CodeObject;
import java.util.Objects;
import java.util.Optional;

/**
 * Instructions that lie one after another and ran in a row. They all start in one section of code,
 * and only the last can be a branch. Immutable.
 */
public final class TraceBlock {
  private final DecodedBlock block;

  TraceBlock(DecodedBlock block) {
    this.block = block;
  }

  /** The address of the first instruction. */
  public long address() {
    return block.address();
  }

  /** How many instructions there are; at least one. */
  public int instructionCount() {
    return block.instructions();
  }

  /** The address of each instruction. */
  public long[] addresses() {
    long[] addresses = new long[block.instructions()];
    long address = block.address();
    for (int i = 0; i < addresses.length; address += block.sizeOf(i++)) {
      addresses[i] = address;
    }
    return addresses;
  }

  /**
   * The bytes of an instruction as it ran, whole even if it is split over sections.
   *
   * @param instruction counted from 0
   * @throws IndexOutOfBoundsException if the block has no such instruction
   */
  public byte[] bytes(int instruction) {
    long address = addresses()[Objects.checkIndex(instruction, block.instructions())];
    return ChangedFiles.guard(() -> block.bytesOf(instruction, address));
  }

  /** Whether the last instruction runs on from this block's section into another. */
  public boolean isTruncated() {
    return block.isTruncated();
  }

  /** Whether this is 16-, 32- or 64-bit code. */
  public int bitness() {
    return block.isa().pointerSize() * Byte.SIZE;
  }

  /** The file, dump or named memory that the section comes from. */
  public String file() {
    return block.mapping().object().path();
  }

  /** The demangled name, without parameters, of the function that the block starts in. */
  public Optional<String> function() {
    return symbol().map(Demangler::functionName);
  }

  /** That function's name as its file or its JIT spells it. */
  public Optional<String> symbol() {
    long offset = block.mapping().offsetOf(block.address());
    return ChangedFiles.guard(() ->
        Optional.ofNullable(block.mapping().object().functionAt(offset))
            .map(CodeObject.Extent::name));
  }

  /** Its size and address, for people. */
  @Override
  public String toString() {
    return Text.count(instructionCount(), "instruction") + " at " + Text.hex(address());
  }
}
