package dev.footfall.internal.capture.stacks;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StoredChain;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.unwind.CutCauses;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.RuleBook;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.Unwinder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns samples with copies of stacks into samples with call chains. It gets records in order. */
public final class LiveUnwinder implements AutoCloseable {
  private final Memories memories = new Memories();
  private final LiveImage image = new LiveImage(memories);
  private final StoredChain chain = new StoredChain();

  /** What is wrong with a binary is told by the report, which reads the same one. */
  private final RuleBook rules = new RuleBook(CallGraph.abi(), new Diagnostics());

  private final Unwinder unwinder;
  private final Weaving weaving;
  private final DeepStacks deepStacks;

  public LiveUnwinder(List<Watcher> runtimes) {
    List<FrameStepper> steppers = new ArrayList<>();
    for (Watcher watcher : runtimes) {
      FrameStepper stepper = watcher.newStepper();
      if (stepper != null) {
        steppers.add(stepper);
      }
    }
    unwinder = new Unwinder(image.growing(), rules, steppers);
    unwinder.readOtherStacksWith(memories::read);
    weaving = new Weaving(runtimes, unwinder);
    deepStacks = new DeepStacks(unwinder, memories);
  }

  /** Any record but a sample. */
  public void sideband(PerfRecord record) {
    image.accept(record);
    if (record.type() == RecordType.EXIT) {
      deepStacks.forget(TaskRecord.read(record).tid());
    } else if (record.type() == RecordType.COMM && CommRecord.read(record).exec()) {
      deepStacks.forget(record.tid());
    }
  }

  /** What was found out about memory that took the place of a binary's text. */
  public void noted(MappingNote note) {
    image.accept(note);
  }

  /** The record that is to be stored, at offset 0 of bytes that the next call overwrites. */
  public Bytes unwind(PerfRecord record, Sample sample) {
    return unwind(record, sample, weaving.stackOf(sample));
  }

  /** Whether a process's stacks have frames that are read from its memory as they are unwound. */
  public boolean hasWovenFrames(int pid) {
    return weaving.weaverOf(pid) != null;
  }

  /** Copies a process's memory, and returns how many bytes there were. */
  public int read(int pid, long address, byte[] target, int at, int length) {
    memories.moveTo(pid);
    return memories.read(address, target, at, length);
  }

  /** As {@link #unwind(PerfRecord, Sample)}, with a stack that stands in for the sample's copy. */
  public Bytes unwind(PerfRecord record, Sample sample, @Nullable StackMemory wholeStack) {
    chain.clear();
    if (sample.hasUserRegisters()) {
      memories.moveTo(sample.pid());
      try {
        if (wholeStack == null) {
          walk(sample);
        } else if (weaving.unwind(sample, wholeStack, chain) != Unwinder.End.WHOLE) {
          chain.cut(unwinder.cut().number());
        }
      } catch (InternalError truncatedUnderUs) {
        chain.clear();
        chain.accept(sample.ip());
        chain.cut(CutCauses.FILE_NOT_FOUND.number());
      }
    }
    return chain.replacingCopyIn(record, sample);
  }

  private void walk(Sample sample) {
    StackMemory joined = deepStacks.memoryOf(sample);
    if (weaving.unwind(sample, joined, chain) != Unwinder.End.WHOLE) {
      chain.cut(unwinder.cut().number());
      deepStacks.wasCut(sample, unwinder.cut());
    } else if (joined != null) {
      deepStacks.wasJoined(sample);
    }
  }

  /** How soon the next samples are needed. */
  public long longestRoundNanos() {
    return deepStacks.longestRoundNanos();
  }

  public void endRound() {
    deepStacks.endRound();
    List<CodeObject> gone = image.sweep();
    if (!gone.isEmpty()) {
      gone.forEach(rules::forget);
      unwinder.forgetCode();
    }
  }

  @Override
  public void close() {
    deepStacks.close();
    image.close();
    memories.close();
  }
}
