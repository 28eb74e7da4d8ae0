// Checks a request's parameters against the types of Stripe's own package. Reading the types takes
// seconds, so their shapes are kept for each version of the package.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { require } from "./server.mjs";

const PACKAGE = join(dirname(require.resolve("stripe")), "..");
const FILES = ["Checkout/Sessions", "Refunds", "Disputes"].map((name) => `${PACKAGE}/esm/resources/${name}.d.ts`);

/** A shape is a list of alternatives: {literal}, {kind}, {each} or {fields, required}. */
function readShapes() {
  const ts = require("typescript");
  const program = ts.createProgram(FILES, { strict: true, lib: ["lib.es5.d.ts"], types: [], module: ts.ModuleKind.NodeNext });
  const checker = program.getTypeChecker();
  const shapeOf = (type) => {
    if (type.isUnion()) return type.types.flatMap(shapeOf);
    if (type.isStringLiteral()) return [{ literal: type.value }];
    if (type.flags & ts.TypeFlags.BooleanLiteral) return [{ literal: checker.typeToString(type) }];
    if (type.flags & (ts.TypeFlags.String | ts.TypeFlags.Number)) return [{ kind: checker.typeToString(type) }];
    if (!(type.flags & ts.TypeFlags.Object)) return [];
    const item = checker.isArrayType(type) ? type.getNumberIndexType() : type.getStringIndexType();
    if (item) return [{ each: shapeOf(item) }];
    const fields = type.getProperties();
    return [
      {
        fields: Object.fromEntries(fields.map((field) => [field.name, shapeOf(checker.getTypeOfSymbol(field))])),
        required: fields.filter((field) => !(field.flags & ts.SymbolFlags.Optional)).map((field) => field.name),
      },
    ];
  };
  const shapes = {};
  const visit = (node) => {
    if (!ts.isInterfaceDeclaration(node)) return void ts.forEachChild(node, visit);
    if (node.name.text.endsWith("Params")) shapes[node.name.text] = shapeOf(checker.getTypeAtLocation(node));
  };
  for (const file of FILES) visit(program.getSourceFile(file));
  return shapes;
}

const kept = join(PACKAGE, `../.cache/stripe-shapes-${require("stripe").PACKAGE_VERSION}.json`);
if (!existsSync(kept)) {
  mkdirSync(dirname(kept), { recursive: true });
  writeFileSync(`${kept}.${process.pid}`, JSON.stringify(readShapes()));
  renameSync(`${kept}.${process.pid}`, kept);
}
const shapes = JSON.parse(readFileSync(kept, "utf8"));

/** Turns `a[b][0]=c` into nested objects. */
export function nest(pairs) {
  const form = {};
  for (const [name, value] of pairs) {
    const path = name.replaceAll("]", "").split("[");
    const last = path.pop();
    path.reduce((parent, step) => (parent[step] ??= {}), form)[last] = value;
  }
  return form;
}

function faultIn(value, shape, path) {
  if (typeof value === "string") {
    const fits = ({ literal, kind }) =>
      literal === value || (kind === "string" && value !== "") || (kind === "number" && /^-?\d+$/.test(value));
    return shape.some(fits) ? undefined : `Invalid value for ${path}: ${value}`;
  }
  const { fields, each, required = [] } = shape.find((one) => one.fields ?? one.each) ?? {};
  const within = (name) => (path ? `${path}[${name}]` : name);
  const missing = required.find((name) => !(name in value));
  if (missing) return `Missing required param: ${within(missing)}`;
  for (const [name, inner] of Object.entries(value)) {
    const expected = each ?? fields?.[name];
    const fault = expected ? faultIn(inner, expected, within(name)) : `Received unknown parameter: ${within(name)}`;
    if (fault) return fault;
  }
}

/** What is wrong with `form` as a value of the type with this name, if anything. */
export const faultOf = (form, typeName) => faultIn(form, shapes[typeName], "");
