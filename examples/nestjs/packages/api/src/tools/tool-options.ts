import { HttpException, Injectable, Logger } from "@nestjs/common";
import type { Customer } from "@shop/accounts";
import type { ToolMiddleware, ToolContext } from "../generated/tools";
import { OrdersService } from "../orders/orders.service";

/** What every tool call needs, whether it comes over MCP or from the assistant. */
@Injectable()
export class ToolOptions {
  private readonly logger = new Logger("Tools");

  constructor(private readonly ordersService: OrdersService) {}

  for(customer: Customer) {
    const context: ToolContext = {
      customer,
      ordersService: this.ordersService,
    };
    return { context, middleware: [this.exposeClientErrors] };
  }

  /** The model may read a 4xx message, as an HTTP client would. Other errors stay private. */
  private readonly exposeClientErrors: ToolMiddleware = async (_call, next) => {
    try {
      return await next();
    } catch (error) {
      if (error instanceof HttpException && error.getStatus() < 500)
        Object.assign(error, { expose: true });
      else this.logger.error(error);
      throw error;
    }
  };
}
