package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.InstructionPrinter;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.FunctionRow;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.Instruction;
import dev.footfall.internal.model.code.Listings;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns functions into listings. Thread-safe. */
public final class Disassembler {
  /**
   * The bytes of code that a thread takes at a time. Their listings are 15 to 100 times as large.
   */
  private static final int CODE_PER_TASK = 6 << 10;

  private static final int SHORT_INSTRUCTION = 3;

  private final Syntax syntax;
  private final @Nullable SourceFiles sources;
  private final Diagnostics diagnostics;

  /** The same few functions are called and inlined all over a C++ program. */
  private final Map<String, String> demangled = new ConcurrentHashMap<>();

  /**
   * @param sources null to read no source file
   */
  public Disassembler(Syntax syntax, @Nullable SourceFiles sources, Diagnostics diagnostics) {
    this.syntax = syntax;
    this.sources = sources;
    this.diagnostics = diagnostics;
  }

  /** Has another thread load the tables of this machine's instructions, which takes 20 ms. */
  public void prepare() {
    Isa host = Isa.ofHost();
    if (host != null) {
      Parallel.inBackground(() -> host.newPrinter(syntax));
    }
  }

  /**
   * Lists one function.
   *
   * @param executed addresses that are known to have run, which are listed even if no branch is
   *     seen to lead to them
   */
  public Listing list(Candidate candidate, long... executed) {
    ControlFlowGraph graph = candidate.space().graphOf(candidate.function(), executed);
    InstructionPrinter printer = candidate.space().isa().newPrinter(syntax);
    if (printer.limitation() != null) {
      diagnostics.warn(printer.limitation());
    }
    return new Pass(candidate, graph, printer).listing();
  }

  /**
   * Lists many functions as they are written. One that cannot be read is left out with a warning.
   */
  public Listings listAll(List<Candidate> candidates, int threads) {
    return new Listings() {
      @Override
      public <T> void forEach(Renderer<T> renderer, Consumer<T> writer) {
        forEachReadable(
            candidates, threads, i -> renderer.render(list(candidates.get(i)), i), writer);
      }
    };
  }

  /** Describes functions, and measures their graphs if asked to. */
  public List<FunctionRow> rows(List<Candidate> candidates, boolean withGraphs, int threads) {
    List<FunctionRow> rows = new ArrayList<>();
    forEachReadable(candidates, threads, i -> row(candidates.get(i), withGraphs), rows::add);
    return rows;
  }

  private <T> void forEachReadable(
      List<Candidate> candidates, int threads, IntFunction<T> job, Consumer<T> user) {
    IntArrayList starts = taskStarts(candidates);
    NavigableMap<Integer, String> failures = new ConcurrentSkipListMap<>();
    Parallel.inOrder(
        threads,
        starts.size() - 1,
        task -> {
          List<T> results = new ArrayList<>();
          for (int i = starts.get(task); i < starts.get(task + 1); i++) {
            try {
              results.add(job.apply(i));
            } catch (FootfallException e) {
              failures.put(i, String.valueOf(e.getMessage()));
            }
          }
          return results;
        },
        results -> results.forEach(user));
    if (!failures.isEmpty()) {
      diagnostics.damage(
          failures.firstEntry().getValue()
              + "; "
              + Text.count(failures.size(), "function")
              + " could not be read");
    }
  }

  /** The first function of each task, and then the number of functions. */
  private static IntArrayList taskStarts(List<Candidate> candidates) {
    IntArrayList starts = new IntArrayList();
    long room = 0;
    for (int i = 0; i < candidates.size(); i++) {
      if (room <= 0) {
        starts.add(i);
        room = CODE_PER_TASK;
      }
      room -= Math.clamp(candidates.get(i).function().size(), 1, CODE_PER_TASK);
    }
    starts.add(candidates.size());
    return starts;
  }

  private static FunctionRow row(Candidate candidate, boolean withGraph) {
    return new FunctionRow(
        candidate.describe(),
        withGraph ? FunctionRow.Shape.of(candidate.space().graphOf(candidate.function())) : null);
  }

  private String functionName(String symbol) {
    String name = demangled.get(symbol);
    return name != null ? name : demangled.computeIfAbsent(symbol, Demangler::functionName);
  }

  /** The listing of one function in the making. */
  private final class Pass {
    private final Candidate candidate;
    private final ControlFlowGraph graph;
    private final InstructionPrinter printer;
    private final AddressNames names;
    private final LongObjectHashMap<String> callees = new LongObjectHashMap<>();
    private final ListedSource source;

    Pass(Candidate candidate, ControlFlowGraph graph, InstructionPrinter printer) {
      this.candidate = candidate;
      this.graph = graph;
      this.printer = printer;
      UnaryOperator<String> demangler = Disassembler.this::functionName;
      names = new AddressNames(candidate.space(), candidate.function(), graph, demangler);
      source = new ListedSource(candidate.space(), sources, demangler, diagnostics);
    }

    Listing listing() {
      for (Call call : graph.calls()) {
        String callee = names.calleeOf(call);
        if (callee != null) {
          callees.put(call.site(), callee);
        }
      }
      List<Listing.ListedBlock> blocks = new ArrayList<>(graph.blocks().size());
      CodePart part = null;
      for (Block block : graph.blocks()) {
        if (part == null || !part.contains(block.address())) {
          part = graph.partOf(block.address());
          source.beginPart(part.address());
        }
        blocks.add(new Listing.ListedBlock(block, names.labelOf(block), instructions(block, part)));
      }
      return new Listing(
          candidate.describe(), graph, blocks, callees, source.texts, List.of(), null);
    }

    private List<Instruction> instructions(Block block, CodePart part) {
      List<Instruction> instructions =
          new ArrayList<>(1 + (int) (block.end() - block.address()) / SHORT_INSTRUCTION);
      for (long address = block.address();
          address != block.end();
          address += part.lengthAt(address)) {
        instructions.add(
            new Instruction(address, part, text(part, address), source.framesAt(address)));
      }
      return instructions;
    }

    private String text(CodePart part, long address) {
      int start = (int) (address - part.address());
      String callee = callees.get(address);
      String text =
          printer.print(
              part.code(),
              start,
              start + part.lengthAt(address),
              address,
              callee == null ? names : _ -> null);
      return InstructionPrinter.named(text, callee);
    }
  }
}
