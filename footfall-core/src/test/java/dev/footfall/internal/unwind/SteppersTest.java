package dev.footfall.internal.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.symbols.Lookup;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Walks a stack with two made-up runtimes in it. One interprets scripts in a function of a file.
 * The other generates code that keeps no frame pointer, and has a trampoline in the same file.
 */
class SteppersTest {
  private static final int PID = 1;
  private static final long STACK = 0x7000_0000;

  private static final long FILE = 0x40_0000;
  private static final long LEAF = FILE + 0x100;
  private static final long EVALUATOR = FILE + 0x200;
  private static final long TRAMPOLINE = FILE + 0x300;
  private static final long MAIN = FILE + 0x400;
  private static final long GENERATED = 0x5000_0000;

  /** Each line is what one frame has pushed, and then the address that it returns to. */
  private static final long[][] FRAMES = {
    {STACK + 16, EVALUATOR + 1},
    {STACK + 56, GENERATED + 1},
    {0xbad, TRAMPOLINE + 1},
    {EVALUATOR + 1},
    {STACK + 72, MAIN + 1},
    {0, 0}
  };

  private final MappedFile file =
      new MappedFile("/made/up", null, () -> new Lookup.Missing("made up", false));

  /** Gives each evaluator frame the next group of script frames, and lets it unwind as C does. */
  private final class Interpreter implements FrameStepper {
    private static final long[][] SCRIPTS = {{11, 12, 13}, {21}};

    private int next;

    @Override
    public boolean claims(CodeObject code, long offset) {
      return code == file && offset == EVALUATOR - FILE;
    }

    @Override
    public void begin(Sample sample) {
      next = 0;
    }

    @Override
    public Step step(StackFrame frame) {
      for (long script : SCRIPTS[next++]) {
        frame.addCallee(script);
      }
      if (next == SCRIPTS.length) {
        frame.hide();
      }
      return Step.DECLINED;
    }
  }

  private final class Compiler implements FrameStepper {
    @Override
    public boolean claims(CodeObject code, long offset) {
      return code != file || offset == TRAMPOLINE - FILE;
    }

    @Override
    public Step step(StackFrame frame) {
      long slot = frame.sp() + (frame.pc() == GENERATED + 1 ? 8 : 0);
      frame.returnTo(frame.load(slot), slot + 8, frame.fp());
      return Step.RETURNED;
    }
  }

  @Test
  void twoRuntimesShareAStackAndOneExpandsItsFramesInAFile() {
    Unwinder unwinder = unwinder(new Interpreter(), new Compiler());
    for (int walk = 0; walk < 2; walk++) {
      assertThat(wholeStack(unwinder))
          .containsExactly(LEAF, 11L, 12L, 13L, EVALUATOR, GENERATED, TRAMPOLINE, 21L, MAIN);
    }
  }

  @Test
  void withoutItsStepperTheSameStackIsCut() {
    assertThat(unwinder(new Interpreter()).unwind(sample(), 0, _ -> {}))
        .isEqualTo(Unwinder.End.FAILED);
  }

  @Test
  void aStepperIsAskedOnlyUntilAnEarlierOneHasStepped() {
    FrameStepper marker =
        frame -> {
          frame.addCallee(99);
          return Step.DECLINED;
        };
    assertThat(wholeStack(unwinder(marker, new Compiler())))
        .containsExactly(LEAF, EVALUATOR, 99L, GENERATED, TRAMPOLINE, EVALUATOR, MAIN);
    assertThat(wholeStack(unwinder(new Compiler(), marker))).doesNotContain(99L);
  }

  private static List<Long> wholeStack(Unwinder unwinder) {
    List<Long> found = new ArrayList<>();
    assertThat(unwinder.unwind(sample(), 0, found::add)).isEqualTo(Unwinder.End.WHOLE);
    return found;
  }

  private Unwinder unwinder(FrameStepper... steppers) {
    CodeImageBuilder image = new CodeImageBuilder();
    image.map(PID, CodeImage.ALWAYS, Mapping.ofCode(FILE, 0x1000, file));
    RuleBook rules = new RuleBook(Abi.X86_64, new Diagnostics());
    return new Unwinder(image.build(), rules, List.of(steppers));
  }

  private static Sample sample() {
    ByteSink stack = new ByteSink();
    for (long[] frame : FRAMES) {
      for (long word : frame) {
        stack.u64(word);
      }
    }
    long registersAre64Bits = 2;
    long bpSpAndIp = 0b111 << 6;
    ByteSink body = new ByteSink().u32(PID).u32(PID).u64(registersAre64Bits);
    body.u64(STACK).u64(STACK).u64(LEAF).u64(stack.size()).bytes(stack).u64(stack.size());
    ByteSink record = new ByteSink().u32(RecordType.SAMPLE).u16(0).u16(8 + body.size()).bytes(body);
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
            .samples(SampleField.TID)
            .userRegisters(bpSpAndIp)
            .userStack(4096);
    LiveRecords records = new LiveRecords(List.of(new DeclaredEvent("clock", attr, List.of(1L))));
    records.moveTo(Bytes.of("sample", record.toArray()), 0);
    return records.sample();
  }
}
