package dev.footfall.internal.unwind;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The frames of one walk, leaf first, each with its part of the stack and its registers. */
public final class WalkedStack {
  private final Abi abi;
  private final List<Integer> preserved;
  private final LongArrayList places = new LongArrayList();
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList registers = new LongArrayList();
  private final Follower follower;
  private boolean isWhole;

  public WalkedStack(Abi abi) {
    this.abi = abi;
    preserved = abi.preservedRegisters();
    follower = new Follower();
  }

  /** As {@link Unwinder#unwind}, but keeps the frames until the next call. */
  public Unwinder.End walk(Unwinder unwinder, Sample sample, @Nullable StackMemory source) {
    places.elementsCount = 0;
    starts.elementsCount = 0;
    registers.elementsCount = 0;
    follower.begin(sample, source);
    Unwinder.End end = unwinder.unwind(sample, sample.time(), follower, follower);
    starts.add(follower.sp);
    isWhole = end == Unwinder.End.WHOLE;
    return end;
  }

  public boolean isWhole() {
    return isWhole;
  }

  public int depth() {
    return places.size();
  }

  /** The address that names a frame. */
  public long place(int level) {
    return places.get(level);
  }

  /** A frame's stack pointer. */
  public long start(int level) {
    return starts.get(level);
  }

  /** Its caller's stack pointer, or its own if the walk did not get that far. */
  public long end(int level) {
    return starts.get(level + 1);
  }

  /** Adds what a frame has in the registers that calls preserve. */
  public void addRegisters(int level, LongArrayList values) {
    values.add(registers.buffer, level * preserved.size(), preserved.size());
  }

  private final class Follower implements StackMemory, LongConsumer {
    private final long[] current = new long[preserved.size()];
    private @Nullable StackMemory source;
    private long sp;

    void begin(Sample sample, @Nullable StackMemory beyondCopy) {
      source = beyondCopy;
      sp = abi.stackPointerOf(sample);
      for (int i = 0; i < current.length; i++) {
        current[i] = sample.userRegister(abi.kernelNumber(preserved.get(i)));
      }
    }

    @Override
    public void accept(long place) {
      places.add(place);
      starts.add(sp);
      registers.add(current, 0, current.length);
    }

    @Override
    public long load(long address, long copied) {
      return source == null ? copied : source.load(address, copied);
    }

    @Override
    public void reached(StackFrame caller) {
      if (source != null) {
        source.reached(caller);
      }
      sp = caller.sp();
      for (int i = 0; i < current.length; i++) {
        current[i] = caller.register(preserved.get(i));
      }
    }
  }
}
