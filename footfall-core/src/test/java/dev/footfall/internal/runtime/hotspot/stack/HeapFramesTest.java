package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.runtime.hotspot.FrozenFrames.AROUND_ENTRY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.FrozenFrames;
import dev.footfall.internal.runtime.hotspot.JavaMethod;
import dev.footfall.internal.runtime.hotspot.ScopeTable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** When frames that were read late may be given to a sample. */
class HeapFramesTest {
  private static final long ENTRY = 0x7000_0000;
  private static final long SAMPLED = 1_000_000_000;
  private static final long SOON = SAMPLED + 20_000;
  private static final long LATE = SAMPLED + 5_000_000;
  private static final BlobCode CALLER = compiled("App.caller", 0x1000);
  private static final BlobCode ROOT = compiled("jdk.internal.vm.Continuation.enter", 0x2000);
  private static final long[] BOTH = {0, 0x1005, 0, 0, 0, 0x2005, 0, 0, 0, 0};
  private static final long[] ROOT_ALONE = {0, 0x2005, 0, 0, 0, 0};

  private final long[] stack = new Random(1).longs(2 * AROUND_ENTRY / Long.BYTES).toArray();

  @Test
  void aThreadThatHasNotMovedGetsThem() {
    assertThat(found(false, null, reading(LATE, stack, BOTH))).containsExactly(0x1004, 0x2004);
    assertThat(found(true, null, reading(SOON, stack, BOTH))).containsExactly(0x1004, 0x2004);
  }

  @Test
  void anotherMountOrAnotherOldestFrameDoesNot() {
    assertThat(found(false, null, reading(SOON, changedAt(200), BOTH))).isNull();
    assertThat(found(false, null, reading(SOON, changedAt(-24), ROOT_ALONE))).isNull();
    assertThat(found(false, null, reading(SOON, changedAt(-40), BOTH))).isNull();
    assertThat(found(true, null, reading(LATE, stack, BOTH))).isNull();
  }

  @Test
  void equalReadingsOfOneMountHoldForTheTimeBetweenThem() {
    FrozenFrames before = reading(0, changedAt(-32), BOTH);
    assertThat(found(true, before, reading(LATE, changedAt(-24), BOTH))).hasSize(2);
    assertThat(found(true, before, reading(LATE, changedAt(-24), ROOT_ALONE))).isNull();
    assertThat(found(true, reading(0, changedAt(200), BOTH), reading(LATE, stack, BOTH))).isNull();
  }

  @Test
  void damagedChunksEndAtTheRootOrGiveNothing() {
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      long[] words = Arrays.copyOf(BOTH, 2 + random.nextInt(12));
      words[random.nextInt(words.length)] = random.nextInt(0x2010) - 8L;
      long[] places = found(false, null, reading(SOON, stack, words));
      assertThat(places == null || ROOT.blob().contains(places[places.length - 1])).isTrue();
    }
  }

  private long[] found(boolean isRunning, FrozenFrames before, FrozenFrames after) {
    HeapFrames frames =
        new HeapFrames(new TwoMethods(new JvmCode.Readings(before, after)), new X86Port());
    FrozenFrames sample = reading(SAMPLED, stack, BOTH);
    HeapFrames.Thawed oldest =
        new HeapFrames.Thawed(SAMPLED, ENTRY - 32, isRunning, ENTRY, sample::stackWordAt);
    return frames.find(oldest) == null ? null : frames.places.toArray();
  }

  private long[] changedAt(int fromEntry) {
    long[] changed = stack.clone();
    changed[(AROUND_ENTRY + fromEntry) / Long.BYTES]++;
    return changed;
  }

  private static FrozenFrames reading(long time, long[] stack, long[] words) {
    return new FrozenFrames(
        time, time + 1, ENTRY, 0x3000, stack, List.of(new FrozenFrames.Chunk(words, words.length)));
  }

  /** A method of one call, with a frame of four words. */
  private static BlobCode compiled(String name, long start) {
    byte[] call = {(byte) 0xe8, 0, 0, 0, 0, (byte) 0xc3};
    Compilation compilation =
        new Compilation(
            1,
            4,
            Compilation.State.IN_USE,
            new JavaMethod(name, "()V", null, List.of()),
            -1,
            new Compilation.Landmarks(0, 0, -1, 0, call.length, -1, -1, -1),
            0);
    Blob blob = new Blob(name, start, call.length, 32, compilation);
    return new BlobCode(
        blob, new BlobCode.Text(call, false), ScopeTable.EMPTY, List.of(), List.of());
  }

  private record TwoMethods(Readings readingsOfHeap) implements JvmCode {
    @Override
    public void moveTo(int pid, long time) {}

    @Override
    public boolean isGenerated(long address) {
      return codeAt(address) != null;
    }

    @Override
    public BlobCode codeAt(long address) {
      return CALLER.blob().contains(address) ? CALLER : ROOT.blob().contains(address) ? ROOT : null;
    }

    @Override
    public Bytecodes methodAt(long handle) {
      return null;
    }
  }
}
