import { Body, Controller, HttpCode, Post } from "@nestjs/common";
import type { Customer } from "@shop/accounts";
import { IsString, MaxLength } from "class-validator";
import { CurrentCustomer } from "../auth/current-customer";
import { run } from "../generated/tools/openai";
import { ToolOptions } from "../tools/tool-options";
import { Model } from "./model";
import { Policies } from "./policies";

class QuestionDto {
  @IsString()
  @MaxLength(2000)
  question!: string;
}

@Controller("assistant")
export class AssistantController {
  constructor(
    private readonly model: Model,
    private readonly policies: Policies,
    private readonly toolOptions: ToolOptions,
  ) {}

  @Post()
  @HttpCode(200)
  async ask(
    @CurrentCustomer() customer: Customer,
    @Body() { question }: QuestionDto,
  ) {
    const { text, results } = await run({
      client: await this.model.client(),
      request: {
        model: this.model.name,
        messages: [
          {
            role: "system",
            content:
              'You help a shop\'s customer. Its policies are files in the folder ".".',
          },
          { role: "user", content: question },
        ],
      },
      ...this.toolOptions.for(customer),
      extraTools: this.policies.tools,
    });
    return { text, calls: results.map(({ name, ok }) => ({ name, ok })) };
  }
}
