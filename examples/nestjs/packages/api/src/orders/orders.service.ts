import { Injectable, NotFoundException } from "@nestjs/common";
import type { Customer } from "@shop/accounts";
import { CancelOrderDto, ListOrdersDto } from "./orders.dto";
import { OrdersRepository, OrderStatus, type Order } from "./orders.repository";

@Injectable()
export class OrdersService {
  constructor(private readonly repository: OrdersRepository) {}

  /**
   * List the customer's orders.
   * @tool list_orders
   * @readonly
   */
  list(customer: Customer, { status, limit }: ListOrdersDto): Order[] {
    return this.repository
      .ofCustomer(customer.id)
      .filter((order) => !status || order.status === status)
      .slice(0, limit);
  }

  /**
   * Cancel an order that has not shipped.
   * @tool cancel_order
   * @destructive
   */
  cancel(customer: Customer, { orderId, reason }: CancelOrderDto): Order {
    const order = this.repository
      .ofCustomer(customer.id)
      .find(({ id, status }) => id === orderId && status === OrderStatus.Open);
    if (!order) throw new NotFoundException(`${orderId} is not an open order.`);
    order.status = OrderStatus.Cancelled;
    order.cancelReason = reason;
    return order;
  }
}
