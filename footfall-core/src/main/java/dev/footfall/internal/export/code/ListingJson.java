package dev.footfall.internal.export.code;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.model.code.Gap;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listings;
import dev.footfall.internal.model.code.Loop;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/** Writes listings as JSON. Addresses are {@code 0x} strings. */
public final class ListingJson {
  private final Listing listing;
  private final JsonGenerator json;

  private ListingJson(Listing listing, JsonGenerator json) {
    this.listing = listing;
    this.json = json;
  }

  /** One object. */
  public static void write(Listing listing, OutputStream out) throws IOException {
    Json.document(out, json -> write(listing, json));
  }

  /** An array of objects. */
  public static void writeAll(Listings listings, OutputStream out) throws IOException {
    Json.document(
        out,
        json -> {
          json.writeStartArray();
          listings.forEach((listing, _) -> listing, listing -> write(listing, json));
          json.writeEndArray();
        });
  }

  /** One object, inside a larger document. */
  static void write(Listing listing, JsonGenerator json) {
    json.writeStartObject();
    new ListingJson(listing, json).function();
    json.writeEndObject();
  }

  static void identity(FunctionInfo function, JsonGenerator json) {
    json.writeStringProperty("name", function.name());
    json.writeStringProperty("address", Text.hex(function.address()));
    json.writeNumberProperty("size", function.size());
    json.writeStringProperty("symbol", function.symbol());
    json.writeStringProperty("signature", function.signature());
    json.writeStringProperty("file", function.file());
    FunctionInfo.Compiled compilation = function.compilation();
    if (compilation != null) {
      json.writeNumberProperty("tier", compilation.tier());
      json.writeNumberProperty("compile_id", compilation.id());
      json.writeBooleanProperty("osr", compilation.osr());
      json.writeBooleanProperty("live", compilation.live());
    }
  }

  private void function() {
    ControlFlowGraph graph = listing.graph();
    identity(listing.function(), json);
    json.writeBooleanProperty("complete", graph.isComplete());
    json.writeArrayPropertyStart("problems");
    graph.problems().forEach(json::writeString);
    json.writeEndArray();
    if (listing.heat() != null) {
      heat(listing.heat());
    }
    objects("parts", graph.parts(), this::part);
    objects("blocks", listing.blocks(), this::block);
    objects("loops", graph.loops(), this::loop);
    objects("calls", graph.calls(), this::call);
    objects("gaps", graph.gaps(), this::gap);
    objects("others", listing.others(), other -> identity(other, json));
  }

  private void heat(Heat heat) {
    json.writeStringProperty("event", heat.event());
    json.writeNumberProperty("samples", heat.samples());
    json.writeNumberProperty("weight", heat.weight());
    json.writeNumberProperty("recorded_weight", heat.recordedWeight());
    objects(
        "lines",
        listing.lineWeights().entrySet(),
        line -> {
          json.writeStringProperty("file", line.getKey().file());
          json.writeNumberProperty("line", line.getKey().line());
          json.writeNumberProperty("weight", line.getValue());
        });
  }

  private void part(CodePart part) {
    json.writeStringProperty("symbol", part.name());
    address("address", part.address());
    json.writeNumberProperty("size", part.size());
  }

  private void block(Listing.ListedBlock listed) {
    Block block = listed.block();
    address("address", block.address());
    json.writeStringProperty("label", listed.label());
    word("exit", block.exit());
    addresses("successors", block.edges().stream().map(Edge::target).distinct().toList());
    objects(
        "edges",
        block.edges(),
        edge -> {
          address("to", edge.target());
          word("kind", edge.kind());
        });
    objects("instructions", listed.instructions(), this::instruction);
  }

  private void instruction(Listing.Instruction instruction) {
    address("address", instruction.address());
    json.writeStringProperty("bytes", instruction.hexBytes());
    json.writeStringProperty("text", instruction.text());
    if (!instruction.frames().isEmpty()) {
      objects("frames", instruction.frames(), this::frame);
    }
    if (listing.heat() != null) {
      counts(listing.heat(), instruction.address());
    }
  }

  private void counts(Heat heat, long instruction) {
    json.writeNumberProperty("weight", heat.weightAt(instruction));
    if (heat.hasBranches()) {
      json.writeNumberProperty("executed", heat.executions().getOrDefault(instruction, 0L));
      objects(
          "taken",
          heat.branches().getOrDefault(instruction, List.of()),
          branch -> {
            json.writeStringProperty("to", branch.target());
            json.writeNumberProperty("count", branch.count());
          });
    }
  }

  private void frame(SourceFrame frame) {
    json.writeStringProperty("function", frame.function());
    json.writeStringProperty("file", frame.file());
    json.writeNumberProperty("line", frame.line());
    json.writeBooleanProperty("inlined", frame.inlined());
  }

  private void loop(Loop loop) {
    address("header", loop.header());
    json.writeNumberProperty("depth", loop.depth());
    addresses("blocks", loop.blocks());
  }

  private void call(Call call) {
    address("address", call.site());
    word("kind", call.kind());
    json.writeBooleanProperty("tail", call.tail());
    if (call.kind() != Call.Kind.INDIRECT) {
      address(call.kind() == Call.Kind.DIRECT ? "target" : "slot", call.target());
    }
    json.writeStringProperty("name", listing.callees().get(call.site()));
  }

  private void gap(Gap gap) {
    address("address", gap.address());
    json.writeNumberProperty("size", gap.size());
    word("kind", gap.kind());
  }

  private <T> void objects(String name, Iterable<T> items, Consumer<T> properties) {
    json.writeArrayPropertyStart(name);
    for (T item : items) {
      json.writeStartObject();
      properties.accept(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void addresses(String name, List<Long> addresses) {
    json.writeArrayPropertyStart(name);
    addresses.forEach(address -> json.writeString(Text.hex(address)));
    json.writeEndArray();
  }

  private void address(String name, long address) {
    json.writeStringProperty(name, Text.hex(address));
  }

  private void word(String name, Enum<?> value) {
    json.writeStringProperty(name, value.name().toLowerCase(Locale.ROOT));
  }
}
