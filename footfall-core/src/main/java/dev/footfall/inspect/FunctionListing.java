package dev.footfall.inspect;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** A table of functions, or the code of each, ready to be written. Not thread-safe. */
public final class FunctionListing {
  private final List<Candidate> functions;
  private final Function<DisassemblyFormat, OutputFile.Content> content;
  private final CallContext context;

  FunctionListing(
      List<Candidate> functions,
      Function<DisassemblyFormat, OutputFile.Content> content,
      CallContext context) {
    this.functions = functions;
    this.content = content;
    this.context = context;
  }

  /** The functions, in the order in which they are written. */
  public List<CodeFunction> functions() {
    return functions.stream().map(CodeFunction::new).toList();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(DisassemblyFormat format, Path file) {
    context.write(file, FileKind.REPORT, content.apply(format));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(DisassemblyFormat format, OutputStream out) throws IOException {
    context.write(out, content.apply(format));
  }
}
