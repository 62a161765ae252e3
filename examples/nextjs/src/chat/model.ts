import "server-only";
import OpenAI from "openai";
import { scriptedModel } from "./script";

const { OPENAI_API_KEY, OPENAI_MODEL } = process.env;
if (OPENAI_API_KEY && !OPENAI_MODEL) throw new Error("Set OPENAI_MODEL too.");

export const client = OPENAI_API_KEY ? new OpenAI() : scriptedModel;

export const model = (OPENAI_API_KEY && OPENAI_MODEL) || "Scripted model";
