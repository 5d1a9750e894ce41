package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.branches.VirtualCall;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Lists virtual calls for a person, each with the types that arrive there. */
public final class VirtualCallsWriter {
  private static final int SHARE_WIDTH = "100.00%".length();

  private VirtualCallsWriter() {}

  public static void write(List<VirtualCall> calls, OutputStream out) throws IOException {
    long all = calls.stream().mapToLong(VirtualCall::loads).sum();
    StringBuilder text = new StringBuilder(Text.count(all, "vtable load"));
    text.append(" at ").append(Text.count(calls.size(), "call site")).append('\n');
    for (VirtualCall call : calls) {
      row(text.append('\n'), call.loads(), all, call.position() + " in " + call.function());
      for (VirtualCall.Type type : call.types()) {
        row(text.repeat(' ', SHARE_WIDTH + 2), type.loads(), call.loads(), type.name());
      }
    }
    out.write(text.toString().getBytes(UTF_8));
  }

  private static void row(StringBuilder text, long part, long whole, String label) {
    String share = Text.percent(part, whole);
    text.repeat(' ', Math.max(0, SHARE_WIDTH - share.length())).append(share).append("  ");
    text.append(Text.printable(label)).append(" (").append(Text.grouped(part)).append(")\n");
  }
}
