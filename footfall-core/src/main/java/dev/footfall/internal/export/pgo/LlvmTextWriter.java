package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.SourceProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes LLVM's sample profile as text. */
public final class LlvmTextWriter {
  private final StringBuilder text = new StringBuilder();
  private final boolean withVtables;
  private final boolean withChecksums;

  private LlvmTextWriter(boolean withVtables, boolean withChecksums) {
    this.withChecksums = withChecksums;
    this.withVtables = withVtables;
  }

  public static void write(SourceProfile profile, boolean withVtables, OutputStream out)
      throws IOException {
    LlvmTextWriter writer =
        new LlvmTextWriter(withVtables, profile.has(SourceProfile.Trait.PROBES));
    for (FunctionCounts function : profile.functions()) {
      writer.text.setLength(0);
      String name =
          function.context().isEmpty()
              ? function.name()
              : "[" + CallFrame.spell(function.context()) + "]";
      writer.count(name, function.total()).append(':').append(function.entries());
      writer.body(function, 1);
      out.write(writer.text.append('\n').toString().getBytes(UTF_8));
    }
  }

  private void body(FunctionCounts function, int depth) {
    for (Site site : function.sites()) {
      if (site.hasCount()) {
        newLine(site, depth).append(site.count());
        for (Map.Entry<String, Long> target : site.targets()) {
          text.append(' ');
          count(target.getKey(), target.getValue());
        }
        vtables(site, depth);
      }
    }
    for (Site site : function.sites()) {
      if (!site.inlined().isEmpty()) {
        for (FunctionCounts callee : site.inlined()) {
          newLine(site, depth);
          count(callee.name(), callee.total());
          body(callee, depth + 1);
        }
        vtables(site, depth);
      }
    }
    if (withChecksums) {
      indent(depth).append("!CFGChecksum: ").append(Long.toUnsignedString(function.checksum()));
    }
    if (function.attributes() != 0) {
      indent(depth).append("!Attributes: ").append(function.attributes());
    }
  }

  private StringBuilder indent(int depth) {
    return text.append('\n').repeat(' ', depth);
  }

  private void vtables(Site site, int depth) {
    if (withVtables && !site.vtables().isEmpty()) {
      newLine(site, depth).append("vtables ");
      site.vtables().forEach((symbol, loads) -> count(symbol, loads).append(' '));
    }
  }

  private StringBuilder newLine(Site site, int depth) {
    indent(depth).append(site.line());
    if (site.discriminator() != 0) {
      text.append('.').append(site.discriminator());
    }
    return text.append(": ");
  }

  /** A line end in a name would start a record of its own. */
  private StringBuilder count(String name, long count) {
    return text.append(name.replace('\n', '?')).append(':').append(count);
  }
}
