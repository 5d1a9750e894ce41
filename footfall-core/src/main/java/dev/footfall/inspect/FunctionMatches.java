package dev.footfall.inspect;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.code.FunctionRow;
import java.util.List;
import java.util.function.Supplier;

/**
 * Some of an open inspector's functions, and the ways to show them. A table cannot be written as
 * {@link DisassemblyFormat#DOT}. Not thread-safe.
 */
public final class FunctionMatches {
  private final String origin;
  private final Supplier<List<Candidate>> all;

  /** Without the parts that belong to the graph of another function. */
  private final Supplier<List<Candidate>> whole;

  private final Lister lister;

  FunctionMatches(
      String origin,
      Supplier<List<Candidate>> all,
      Supplier<List<Candidate>> whole,
      Lister lister) {
    this.origin = origin;
    this.all = all;
    this.whole = whole;
    this.lister = lister;
  }

  /** A table of their names, addresses and sizes. */
  public FunctionListing table() {
    return table(all, false);
  }

  /** A table that also has the size of each one's graph. */
  public FunctionListing tableWithGraphs() {
    return table(whole, true);
  }

  /**
   * The code of each, read as it is written. One that cannot be read is left out with a warning.
   */
  public FunctionListing code() {
    List<Candidate> functions = lister.context().read(whole);
    Disassembler disassembler = lister.disassembler(lister.syntax());
    return new FunctionListing(
        functions,
        format -> lister.many(format, origin, disassembler.listAll(functions, lister.threads())),
        lister.context());
  }

  /**
   * The code of the likeliest, whose listing names the others.
   *
   * @throws FootfallException if there is none
   */
  public Disassembly first() {
    List<Candidate> functions = lister.context().read(all);
    if (functions.isEmpty()) {
      throw new FootfallException(origin + ": no function is known");
    }
    return lister.firstOf(functions, lister.disassembler(lister.syntax())::list);
  }

  private FunctionListing table(Supplier<List<Candidate>> chosen, boolean withGraphs) {
    CallContext context = lister.context();
    List<Candidate> functions = context.read(chosen);
    List<FunctionRow> rows =
        context.read(() ->
            lister.disassembler(lister.syntax()).rows(functions, withGraphs, lister.threads()));
    return new FunctionListing(functions, format -> Lister.table(format, origin, rows), context);
  }
}
