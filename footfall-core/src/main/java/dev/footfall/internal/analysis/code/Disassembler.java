package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.InstructionPrinter;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.FunctionRow;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.Instruction;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns functions into listings. Thread-safe. */
public final class Disassembler {
  private static final int FUNCTIONS_PER_BATCH = 256;

  private final Syntax syntax;
  private final @Nullable SourceFiles sources;
  private final Diagnostics diagnostics;

  /** The same few functions are inlined all over a C++ program. */
  private final Map<String, String> demangled = new ConcurrentHashMap<>();

  /**
   * @param sources null to read no source file
   */
  public Disassembler(Syntax syntax, @Nullable SourceFiles sources, Diagnostics diagnostics) {
    this.syntax = syntax;
    this.sources = sources;
    this.diagnostics = diagnostics;
  }

  /**
   * Lists one function.
   *
   * @param executed addresses that are known to have run, which are listed even if no branch is
   *     seen to lead to them
   */
  public Listing list(Candidate candidate, long... executed) {
    ControlFlowGraph graph = candidate.space().graphOf(candidate.function(), executed);
    try (InstructionPrinter printer = candidate.space().isa().newPrinter(syntax)) {
      if (printer.limitation() != null) {
        diagnostics.warn(printer.limitation());
      }
      return new Pass(candidate, graph, printer).listing();
    }
  }

  /**
   * Lists many functions, a batch at a time. One that cannot be read is left out with a warning.
   */
  public Iterator<Listing> listAll(List<Candidate> candidates, int threads) {
    return IntStream.range(0, Math.ceilDiv(candidates.size(), FUNCTIONS_PER_BATCH))
        .mapToObj(batch ->
            candidates.subList(
                batch * FUNCTIONS_PER_BATCH,
                Math.min(candidates.size(), (batch + 1) * FUNCTIONS_PER_BATCH)))
        .flatMap(batch -> mapReadable(batch, threads, this::list).stream())
        .iterator();
  }

  /** Describes functions, and measures their graphs if asked to. */
  public List<FunctionRow> rows(List<Candidate> candidates, boolean withGraphs, int threads) {
    return mapReadable(
        candidates,
        threads,
        each ->
            new FunctionRow(
                each.describe(),
                withGraphs ? FunctionRow.Shape.of(each.space().graphOf(each.function())) : null));
  }

  private <T> List<T> mapReadable(
      List<Candidate> candidates, int threads, Function<Candidate, T> job) {
    List<@Nullable T> results = new ArrayList<>();
    candidates.forEach(_ -> results.add(null));
    @Nullable String[] failures = new String[candidates.size()];
    Parallel.forEach(
        threads,
        candidates.size(),
        index -> {
          try {
            results.set(index, job.apply(candidates.get(index)));
          } catch (FootfallException e) {
            failures[index] = e.getMessage();
          }
        });
    List<String> lost = Arrays.stream(failures).filter(Objects::nonNull).toList();
    if (!lost.isEmpty()) {
      diagnostics.damage(
          lost.getFirst() + "; " + Text.count(lost.size(), "function") + " could not be read");
    }
    List<T> read = new ArrayList<>();
    for (T result : results) {
      if (result != null) {
        read.add(result);
      }
    }
    return read;
  }

  /** The listing of one function in the making. */
  private final class Pass {
    private final Candidate candidate;
    private final ControlFlowGraph graph;
    private final InstructionPrinter printer;
    private final AddressNames names;
    private final Map<Long, String> callees = new HashMap<>();
    private final Map<ListedLine, String> source = new HashMap<>();
    private List<SourceFrame> lastFrames = List.of();
    private List<SourceFrame> lastDemangled = List.of();

    Pass(Candidate candidate, ControlFlowGraph graph, InstructionPrinter printer) {
      this.candidate = candidate;
      this.graph = graph;
      this.printer = printer;
      names = new AddressNames(candidate.space(), candidate.function(), graph);
    }

    Listing listing() {
      for (Call call : graph.calls()) {
        String callee = names.calleeOf(call);
        if (callee != null) {
          callees.put(call.site(), callee);
        }
      }
      List<Listing.ListedBlock> blocks = new ArrayList<>();
      for (Block block : graph.blocks()) {
        CodePart part = graph.partOf(block.address());
        List<Instruction> instructions = new ArrayList<>();
        for (long address = block.address();
            address != block.end();
            address += part.lengthAt(address)) {
          instructions.add(instruction(address, part.bytes(address, part.lengthAt(address))));
        }
        blocks.add(new Listing.ListedBlock(block, AddressNames.label(blocks.size()), instructions));
      }
      return new Listing(candidate.describe(), graph, blocks, callees, source, List.of(), null);
    }

    private Instruction instruction(long address, byte[] bytes) {
      String callee = callees.get(address);
      String text =
          printer.print(
              bytes,
              0,
              bytes.length,
              address,
              callee == null ? names.in(bytes, address) : _ -> null);
      if (callee != null) {
        text += " <" + callee + ">";
      }
      return new Instruction(address, HexFormat.of().formatHex(bytes), text, framesAt(address));
    }

    /** Neighbours mostly have the same frames, and then share one list. */
    private List<SourceFrame> framesAt(long address) {
      List<SourceFrame> frames = candidate.space().frames(address);
      if (frames.size() == 1 && frames.getFirst().file() == null) {
        return List.of();
      }
      if (!frames.equals(lastFrames)) {
        lastFrames = frames;
        lastDemangled = new ArrayList<>();
        for (SourceFrame frame : frames) {
          lastDemangled.add(
              new SourceFrame(
                  demangled.computeIfAbsent(frame.function(), Demangler::functionName),
                  frame.file(),
                  frame.line(),
                  frame.inlined()));
        }
        ListedLine line = ListedLine.of(frames);
        String text =
            line == null || sources == null
                ? null
                : sources.textOf(line, candidate.space(), address, diagnostics);
        if (line != null && text != null) {
          source.put(line, text);
        }
      }
      return lastDemangled;
    }
  }
}
