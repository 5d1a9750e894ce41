package dev.footfall.inspect;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Annotator;
import java.util.List;

/**
 * The functions of a recording, with each instruction's share of the samples. Not thread-safe.
 *
 * {@snippet :
 * AnnotatedCode code = new CodeReader().sources(new CodeSources().symbolDir(Path.of("build"))).annotate(Path.of("perf.data"));
 * Disassembly hottest = code.disassembleHottest();
 * System.out.println(hottest.function().name());
 * for (Instruction instruction : hottest.instructions()) {
 *   System.out.println(hottest.share(instruction) + " " + instruction.text());
 * }
 * }
 */
public final class AnnotatedCode {
  private final Annotator annotator;
  private final Lister lister;

  AnnotatedCode(Annotator annotator, Lister lister) {
    this.annotator = annotator;
    this.lister = lister;
  }

  /**
   * The functions that have samples, heaviest first.
   *
   * @throws FootfallException if there is none
   */
  public List<CodeFunction> functions() {
    return lister.context().read(annotator::hottest).stream().map(CodeFunction::new).toList();
  }

  /** Disassembles the first of the {@link #functions}. */
  public Disassembly disassembleHottest() {
    return lister.firstOf(
        List.of(lister.context().read(annotator::hottestListed)), annotator::annotate);
  }

  /**
   * Disassembles the heaviest function that a name, a glob or a {@code 0x} address stands for.
   *
   * @throws FootfallException with the nearest names, if there is none
   */
  public Disassembly disassemble(String name) {
    requireNonNull(name);
    return lister.firstOf(lister.context().read(() -> annotator.find(name)), annotator::annotate);
  }

  /** Disassembles one of the {@link #functions}. */
  public Disassembly disassemble(CodeFunction function) {
    return lister.firstOf(List.of(function.candidate()), annotator::annotate);
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return lister.context().warnings();
  }
}
