package dev.footfall.internal.capture.branches;

import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.isa.x86.Interpreter;
import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.StackMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The registers and the stack that a thread will have at the end of a burst. */
final class EndState implements StackMemory {
  static final int LARGEST_COPY = 128 << 10;

  /** Call-frame information still points there after an epilogue has popped a register. */
  private static final int RED_ZONE = 128;

  final long[] registers;
  private final long start;
  private final ByteBuffer stack;

  /** Call it while the thread is stopped. {@code scratch} has room for the longest copy. */
  EndState(StoppedThread thread, Interpreter interpreter, byte[] scratch) {
    registers = interpreter.generalRegisters(thread.registers());
    start = (registers[SavedRegisters.RSP] & -Long.BYTES) - RED_ZONE;
    int size = thread.read(start, scratch, 0, scratch.length);
    stack = ByteBuffer.wrap(Arrays.copyOf(scratch, size)).order(ByteOrder.LITTLE_ENDIAN);
    interpreter.applyStores(start, stack.asLongBuffer());
  }

  int size() {
    return stack.capacity();
  }

  @Override
  public long load(long address, long copied) {
    long offset = address - start;
    return offset < 0 || offset > size() - Long.BYTES
        ? StackFrame.UNKNOWN
        : stack.getLong((int) offset);
  }

  @Override
  public void reached(StackFrame caller) {}
}
