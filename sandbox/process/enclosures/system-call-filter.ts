/*
 * A seccomp program for the few ways out that no namespace closes: the user's kernel keyrings, and sockets to the host
 * of a virtual machine. io_uring could make such a socket unseen, and programs manage without it.
 */

const keyrings = { x64: [248, 249, 250], arm64: [217, 218, 219] };
const ioUringSetup = 425;
const architectures = {
  x64: { audit: 0xc000003e, socket: 41, absent: [...keyrings.x64, ioUringSetup] },
  arm64: { audit: 0xc00000b7, socket: 198, absent: [...keyrings.arm64, ioUringSetup] },
};

const field = { number: 0, architecture: 4, firstArgument: 16 };
const verdict = { allow: 0x7fff0000, noSuchCall: 0x50000 + 38, noSuchFamily: 0x50000 + 97 };
const firstX32Call = 0x40000000;
const vsockFamily = 40;

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const end = (result: number): Instruction => [0x06, 0, 0, result];
const endIfEqual = (value: number, result: number): Instruction[] => [[0x15, 0, 1, value], end(result)];
const endUnlessEqual = (value: number, result: number): Instruction[] => [[0x15, 1, 0, value], end(result)];
const endIfAtLeast = (value: number, result: number): Instruction[] => [[0x35, 0, 1, value], end(result)];

export function systemCallFilter(): Buffer {
  if (process.arch !== 'x64' && process.arch !== 'arm64')
    throw new Error(`the sandbox does not run on ${process.arch}`);
  const { audit, socket, absent } = architectures[process.arch];
  const program = [
    // Another calling convention numbers its calls differently.
    load(field.architecture),
    ...endUnlessEqual(audit, verdict.noSuchCall),
    load(field.number),
    ...endIfAtLeast(firstX32Call, verdict.noSuchCall),
    ...absent.flatMap((call) => endIfEqual(call, verdict.noSuchCall)),
    ...endUnlessEqual(socket, verdict.allow),
    load(field.firstArgument),
    ...endIfEqual(vsockFamily, verdict.noSuchFamily),
    end(verdict.allow),
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([skipIfTrue, skipIfFalse], index * 8 + 2);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}
